"""The one error that this package raises on purpose."""


class ModelError(Exception):
    """A model cannot be loaded, trained or calibrated. The message names the cause and the fix."""


def require(condition: object, problem: str) -> None:
    """Guards the compiled kernels, which check no bounds, against a bundle that is not what it claims."""
    if not condition:
        raise ModelError(f"The model is damaged: {problem}. Copy it again, or make a new one with `trollwatch train`.")
