"""The service's source of the time, which tests replace."""

from collections.abc import Callable
from datetime import datetime

Now = Callable[[], datetime]
