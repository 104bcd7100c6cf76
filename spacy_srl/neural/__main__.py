import sys

from ..util.command import run_app

if __name__ == "__main__":
    try:
        from .commands import app
    except ModuleNotFoundError as error:
        sys.exit(f'error: {error.name} is missing; in the checkout, run pip install ".[benepar]"')
    run_app(app)
