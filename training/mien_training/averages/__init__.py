"""Sharp averages of many faces, which the editor draws smiles from."""
