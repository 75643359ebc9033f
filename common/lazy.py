"""Attributes that are computed on first use, and only once however many threads need them."""

import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    lazy = cached_property
else:

    class lazy(cached_property):
        """A `cached_property` with a lock for each attribute of each object.

        Python 3.11 has one lock for all objects of a class, and later versions have none.
        """

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            values, lock = vars(instance), f"_{self.attrname}_lock"
            with values.setdefault(lock, threading.RLock()):
                if self.attrname not in values:
                    values[self.attrname] = self.func(instance)
                values.pop(lock, None)  # from now on the value hides this descriptor
            return values[self.attrname]
