"""The language model's readings, kept on disk: they take minutes, and no vote changes them."""

import io
import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache
from hashlib import sha256

import numpy as np
from tqdm import tqdm

from paraphraser.language.compound import Compound
from paraphraser.locations import cache_folder
from paraphraser.methods.neural.reading import PROMPT, Evidence, Glance, Reading
from paraphraser.models.embeddings import embed
from paraphraser.models.language_model import FOLDER

# Raise this when a reading's meaning changes, so that older ones are not used.
EDITION = 1


class Notebook:
    def __init__(self) -> None:
        prompt = sha256(PROMPT.read_bytes()).hexdigest()[:12]
        path = cache_folder() / f"{FOLDER}-readings-{EDITION}-{prompt}.sqlite3"
        self._database = sqlite3.connect(path, timeout=60)
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS readings (stem, phrase, value, PRIMARY KEY (stem, phrase))"
        )
        self._glances: dict[Compound, Glance] = {}
        self.embed = cache(embed)

    def close(self) -> None:
        self._database.close()

    def glance_at(self, compounds: Iterable[Compound]) -> None:
        for compound in tqdm(list(compounds), "Glancing", unit="compound", leave=False, delay=1):
            self.glance(compound)

    def glance(self, compound: Compound) -> Glance:
        if compound not in self._glances:
            reading = Reading(compound)
            if "" not in self._stored(reading):
                file = io.BytesIO()
                np.savez(file, **asdict(reading.glance()))
                self._store(reading, {"": file.getvalue()})
            self._glances[compound] = Glance(**np.load(io.BytesIO(self._stored(reading)[""])))
        return self._glances[compound]

    def read(self, phrases: Mapping[Compound, Iterable[str]]) -> None:
        for compound in tqdm(phrases, "Reading", unit="compound", leave=False, delay=1):
            self.evidence(compound, phrases[compound])

    def evidence(self, compound: Compound, phrases: Iterable[str]) -> dict[str, Evidence]:
        reading, wanted = Reading(compound), sorted(set(phrases))
        stored = self._stored(reading)
        if missing := [phrase for phrase in wanted if phrase not in stored]:
            fresh = {p: json.dumps(e).encode() for p, e in reading.evidence(missing).items()}
            self._store(reading, fresh)
            stored |= fresh
        return {phrase: Evidence(*json.loads(stored[phrase])) for phrase in wanted}

    def _stored(self, reading: Reading) -> dict[str, bytes]:
        query = "SELECT phrase, value FROM readings WHERE stem = ?"
        return dict(self._database.execute(query, [str(reading.stem)]))

    def _store(self, reading: Reading, values: Mapping[str, bytes]) -> None:
        rows = [(str(reading.stem), phrase, value) for phrase, value in values.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)
