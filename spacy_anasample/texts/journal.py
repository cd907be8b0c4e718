"""An output file that appears whole, and whose writing can be taken up again after an interruption."""

import filecmp
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NoReturn, Self

from filelock import FileLock, Timeout

from ..errors import AnasampleError
from ..support.files import has_content, naming, would_replace
from .items import Item


class Journal:
    """Writes an output file so that an interrupted run can resume.

    Beside the file lie a hidden draft, and a note of how much of it is safe and which input made it.
    """

    def __init__(self, output: Path, settings: str, force: bool = False) -> None:
        self.output = output = output.resolve()
        self._draft = output.with_name(f".{output.name}.draft")
        self._note = output.with_name(f".{output.name}.progress")
        self._settings, self._force, self._is_resumed = settings, force, False
        self._lock = FileLock(output.with_name(f".{output.name}.lock"), timeout=0)
        self._forget()

    def __enter__(self) -> Self:
        self.output.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise AnasampleError(
                f"Another run is writing {self.output}. Wait, or choose another --output."
            ) from error
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # Windows removes it on release
            Path(self._lock.lock_file).unlink()
        self._lock.release()

    def _is_protected(self) -> bool:
        return not self._force and has_content(self.output)

    def _forget(self) -> None:
        self._digest = hashlib.sha256(self._settings.encode())
        self.items = self.problems = self._size = 0

    def _take_in(self, items: Iterable[Item]) -> None:
        for item in items:
            self._digest.update(ascii(item).encode())

    def skip_done(self, items: Iterator[Item]) -> bool:
        """Pass over what an earlier run wrote. False, dropping that run, where input or settings differ."""
        try:
            note = json.loads(self._note.read_bytes())
            count, problems, size, digest = (note[key] for key in ("items", "problems", "size", "digest"))
            if self._draft.stat().st_size < size:
                return True
        except (OSError, ValueError, KeyError, TypeError):
            return True
        self._take_in(islice(items, count))
        if self._digest.hexdigest() != digest:
            self._forget()
            self._note.unlink()
            return False
        self.items, self.problems, self._size = count, problems, size
        self._is_resumed = True
        return True

    def _clear_away(self) -> None:
        self._draft.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)

    def _refuse(self) -> NoReturn:
        if not self._is_resumed:  # an interrupted run's work stays, for --force to finish
            self._clear_away()
        raise would_replace(self.output)

    def check_next(self, text: str) -> None:
        """Refuse as soon as the next text shows that an existing output would change."""
        if self._is_protected():
            with self.output.open("rb") as existing:
                existing.seek(self._size)
                if existing.read(len(content := text.encode())) != content:
                    self._refuse()

    def _append(self, text: str) -> None:
        self.check_next(text)
        with naming(self.output), self._draft.open("ab") as draft:
            if self.output.exists():
                shutil.copymode(self.output, self._draft)
            draft.truncate(self._size)  # what came after the last note may be half a record
            self._size += draft.write(text.encode())
            draft.flush()
            os.fsync(draft.fileno())

    def write(self, items: list[Item], text: str, problems: int) -> None:
        """Append the output of some items, and note that they are done."""
        self._append(text)
        self._take_in(items)
        self.items += len(items)
        self.problems += problems
        note = {
            "items": self.items,
            "problems": self.problems,
            "size": self._size,
            "digest": self._digest.hexdigest(),
        }
        fresh = self._note.with_suffix(".new")
        with naming(self.output):
            fresh.write_text(json.dumps(note), encoding="utf-8")
        fresh.replace(self._note)

    def finish(self, text: str, keeps_errors: bool) -> None:
        """Append the end, and put the draft in the output's place."""
        # Where all failed, an older output stays.
        if keeps_errors or not self.items or self.problems < self.items:
            self._append(text)
            if self._is_protected() and not filecmp.cmp(self.output, self._draft, shallow=False):
                self._refuse()
            self._draft.replace(self.output)
        self._clear_away()
