import gzip
import lzma

import pytest

from paraphraser.corpus.starter import write_starter_texts

ENTRY = """Tub \\Tub\\, n. [Invented for
   this test.]
   1. (Naut.) A vessel made of {staves}; as, a tub for washing. --Nobody.
      [1913 Webster]

   2. A sense that is borrowed.
      [WordNet 1.5]
"""


def test_sources_become_prose_without_their_markup(tmp_path):
    files = {
        "books/a.txt.xz": lzma.compress(b"Cells divide in two.\nA title\nCells divide in two.\n"),
        "gcide.dict.dz": gzip.compress(ENTRY.encode()),
        "corpora/masc_tagged/written/a.txt": b"Dogs_NNS chase_VBP cats_NNS ._.\n",
        "corpora/state_union/a.txt": b"We meet again today.\n",
        "corpora/inaugural/a.txt": b"",
        **{
            f"corpora/wordnet/data.{pos}": b'01 n tub | a vessel for water; "he filled the tub"  \n'
            for pos in ("noun", "verb", "adj", "adv")
        },
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    sources = {"openstax": tmp_path / "books", "gcide": tmp_path / "gcide.dict.dz"}
    write_starter_texts(tmp_path / "out", nltk_data=tmp_path, **sources)
    assert {path.stem: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "openstax": "Cells divide in two.\n",
        "gcide": "A vessel made of staves.\n\nA tub for washing.\n",
        "masc": "Dogs chase cats .\n",
        "addresses": "We meet again today.\n",
        "wordnet": "A vessel for water.\n\nHe filled the tub.\n",
    }
    with pytest.raises(FileNotFoundError, match="holds no"):
        write_starter_texts(tmp_path / "none", nltk_data=tmp_path / "books", **sources)
    assert not (tmp_path / "none").exists()
