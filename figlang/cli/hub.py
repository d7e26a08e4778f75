def pull() -> None:
    raise NotImplementedError


def push() -> None:
    raise NotImplementedError


def export() -> None:
    raise NotImplementedError
