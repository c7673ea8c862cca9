"""Sharp averages of many faces, which the editor draws smiles and closed eyes from."""
