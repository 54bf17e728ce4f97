"""Where work is kept: a folder for each space, and the key that the printed link carries."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from platformdirs import user_data_path

from nbviz.storage.folder import Folder, new_key

OWNER = "owner"  # The name of the space that the printed link opens.
_KEY = "owner.key"


def digest_of(text: str) -> str:
    """A name that tells nothing of the secret that it stands for."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


def usual_path() -> Path:
    named = os.environ.get("NBVIZ_HOME")
    return Path(named).expanduser().resolve() if named else user_data_path("nbviz", appauthor=False)


class Home:
    """Without a path, it reads nothing and writes nothing."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._keys = Folder(path and path / "keys")
        self._spaces: dict[str, Folder] = {}

    def folder(self, space: str) -> Folder:
        return self._spaces.setdefault(space, Folder(self.path and self.path / "spaces" / space))

    @cached_property
    def owner_key(self) -> str:
        with self._keys.locked():
            key = (self._keys.read(_KEY) or b"").decode(errors="replace").strip()
            if not key:
                key = new_key()
                self._keys.write({_KEY: key.encode()})
        return key

    @property
    def guest_key(self) -> str:
        return digest_of(f"guest of {self.owner_key}")

    def give_to_owner(self, space: str) -> None:
        """What a browser did before it had the owner's key would otherwise be out of its reach."""
        own, owners = self.folder(space), self.folder(OWNER)
        if own.sizes():
            # If the disk refuses, the work stays where it is until the next page is asked for.
            with own.locked(), owners.locked(), suppress(OSError):
                own.move_into(owners)
