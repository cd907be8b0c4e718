"""The spoken text of SubRip and WebVTT."""

import html
import re

from ...errors import AnasampleError

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]([^<>]{1,200})>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|\{\\[^{}]{0,200}\}")
_TIME_OF_A_WORD = re.compile(r"<\d[\d:.]{0,20}>")


def _cues(subtitles: str) -> list[str]:
    import pysubs2

    is_vtt = subtitles.lstrip().startswith("WEBVTT")
    # The library takes any line with two times for the start of a cue.
    tidy = _TIME_OF_A_WORD.sub("", re.sub(r"\r{1,2}\n|\r", "\n", subtitles))
    events = pysubs2.SSAFile.from_string(
        re.sub(r"\n{3,}", "\n\n", tidy), "vtt" if is_vtt else "srt", keep_html_tags=True
    )
    if not events:
        raise AnasampleError("has no times of subtitles. To read it as it is, use --as text.")
    cues = [event.text.replace("\\N", "\n") for event in events]
    # In WebVTT, notes and the next cue's name follow an empty line.
    return [cue.partition("\n\n")[0] for cue in cues] if is_vtt else cues


def _words(marked_up: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", marked_up)).split())


def subtitle_prose(subtitles: str) -> str:
    """The cues as running text. A dash opens a paragraph, and `<v Anna>` one that starts `Anna:`."""
    paragraphs: list[list[str]] = [[]]
    for cue in _cues(subtitles):
        unnamed, *voices = _VOICE.split(cue)
        for line in map(_words, unnamed.split("\n")):
            if line.startswith(("-", "–")):
                paragraphs.append([])
            paragraphs[-1].append(line.lstrip("-– "))
        for name, speech in zip(voices[::2], map(_words, voices[1::2]), strict=True):
            if speech := speech.strip("-– "):
                paragraphs += [[f"{_words(name)}: {speech}"], []]
    return "\n\n".join(filter(None, (" ".join(filter(None, lines)) for lines in paragraphs)))
