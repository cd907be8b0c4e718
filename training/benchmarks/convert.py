"""Time and memory of `anasample convert` on generated ExportXML up to TüBa-D/Z's size.

python -m training.benchmarks.convert
"""

import re
import tempfile
from pathlib import Path

from training.benchmarks.measuring import run_measured
from training.common import ROOT

SIZES = (500_000, 2_000_000)
COPIES_PER_ARTICLE = 20


def generate(path: Path, tokens: int) -> None:
    """Copies of the invented test article, with fresh ids and a vocabulary that keeps growing."""
    fixture = (ROOT / "tests" / "data" / "tueba.xml").read_text(encoding="utf-8")
    body = fixture[fixture.index("<sentence") : fixture.index("</text>")]
    template = re.sub(r"\b(s|ne_)(\d+)", r"\1{copy}0\2", body).replace("Bär", "Bär{word}")
    articles = tokens // (COPIES_PER_ARTICLE * body.count("<word"))
    with path.open("w", encoding="utf-8") as file:
        file.write("<exml-doc><body>\n")
        for article in range(articles):
            copies = range(article * COPIES_PER_ARTICLE, (article + 1) * COPIES_PER_ARTICLE)
            sentences = "".join(template.format(copy=copy + 1, word=f"{copy:x}") for copy in copies)
            file.write(f'<text xml:id="text_{article}" origin="T{article}">{sentences}</text>\n')
        file.write("</body></exml-doc>\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "corpus.xml"
        for size in SIZES:
            generate(corpus, size)
            seconds, megabytes = run_measured("convert", corpus, "--output", Path(scratch) / "out.spacy")
            print(f"{size:,} tokens: {seconds:.0f} s, {megabytes:.0f} MB, {1e6 * seconds / size:.0f} µs each")
