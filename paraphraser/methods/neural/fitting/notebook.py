"""The language model's readings, kept on disk: they take minutes, and no vote changes them."""

import io
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from hashlib import sha256
from typing import Any

import numpy as np
from tqdm import tqdm

from paraphraser.language.compound import Compound
from paraphraser.locations import cache_folder
from paraphraser.methods.neural.company import Listing
from paraphraser.methods.neural.reading import PROMPT, Evidence, Glance, Reading, Sentences
from paraphraser.models.embeddings import embed
from paraphraser.models.language_model import FOLDER

# Raise this when a reading's meaning changes, so that older ones are not used.
EDITION = 1


class Notebook:
    def __init__(self) -> None:
        prompt = sha256(PROMPT.read_bytes()).hexdigest()[:12]
        path = cache_folder() / f"{FOLDER}-readings-{EDITION}-{prompt}.sqlite3"
        self._database = sqlite3.connect(path, timeout=60)
        self._database.executescript(
            "CREATE TABLE IF NOT EXISTS readings (stem, phrase, value, PRIMARY KEY (stem, phrase));"
            "CREATE TABLE IF NOT EXISTS arrays (stem, name, value, PRIMARY KEY (stem, name));"
        )
        self._glances: dict[Compound, Glance] = {}
        self._listings: dict[tuple[Compound, tuple[str, ...]], Listing] = {}

    def close(self) -> None:
        self._database.close()

    def glance_at(self, compounds: Iterable[Compound]) -> None:
        for compound in tqdm(list(compounds), "Glancing", unit="compound", leave=False, delay=1):
            self.glance(compound)

    def glance(self, compound: Compound) -> Glance:
        if compound not in self._glances:
            arrays = self._arrays(compound, "glance", lambda reading: asdict(reading.glance()))
            self._glances[compound] = Glance(**arrays)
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

    def listing(self, compound: Compound, phrases: tuple[str, ...]) -> Listing:
        if (compound, phrases) not in self._listings:
            name = sha256(repr(phrases).encode()).hexdigest()
            arrays = self._arrays(compound, name, lambda each: each.sentences(phrases)._asdict())
            self._listings[compound, phrases] = Listing(
                phrases, embed(phrases), Sentences(**arrays)
            )
        return self._listings[compound, phrases]

    def _arrays(
        self, compound: Compound, name: str, read: Callable[[Reading], dict[str, Any]]
    ) -> Mapping[str, np.ndarray]:
        reading = Reading(compound)
        key = (str(reading.stem), name)
        query = "SELECT value FROM arrays WHERE stem = ? AND name = ?"
        if not self._database.execute(query, key).fetchone():
            file = io.BytesIO()
            np.savez(file, **read(reading))
            with self._database:
                insert = "INSERT OR REPLACE INTO arrays VALUES (?, ?, ?)"
                self._database.execute(insert, (*key, file.getvalue()))
        return np.load(io.BytesIO(self._database.execute(query, key).fetchone()[0]))

    def _stored(self, reading: Reading) -> dict[str, bytes]:
        query = "SELECT phrase, value FROM readings WHERE stem = ?"
        return dict(self._database.execute(query, [str(reading.stem)]))

    def _store(self, reading: Reading, values: Mapping[str, bytes]) -> None:
        rows = [(str(reading.stem), phrase, value) for phrase, value in values.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)
