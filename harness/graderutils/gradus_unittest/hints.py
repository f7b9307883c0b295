"""Names for annotations, without the cost of importing typing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn
else:
    Any = NoReturn = object

__all__ = ["Any", "NoReturn"]
