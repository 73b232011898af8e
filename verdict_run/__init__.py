"""Judge a command by its output: `Verdict().predict(command=..., exit_code=..., stdout=...)`."""

__all__ = ["Verdict"]
__version__ = "1.0.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from verdict_run.api import Verdict
else:
    # Loaded on first use, so that `vrun` starts its child before the model is imported.
    def __getattr__(name: str) -> object:
        if name != "Verdict":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from verdict_run.api import Verdict

        return Verdict
