"""HTML drawings and plotly figures in one theme, for results and for views."""
