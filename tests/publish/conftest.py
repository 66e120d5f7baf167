import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook


@pytest.fixture(scope="session")
def write_notebook():
    """Write a notebook of cells. A string is a code cell."""

    def write(path, *cells):
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=cells), path)
        return path

    return write
