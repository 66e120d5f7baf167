# conda env create -f environment.yml && conda activate buckshot && buckshot lab
name: buckshot
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - lazy_loader>=0.4
  - mistune>=3
  - nbclient>=0.10
  - nbformat>=5.10.3
  - numba>=0.61,<0.69
  - numpy>=2.0
  - pandas>=2.2
  - platformdirs>=4
  - plotly>=6
  - prompt_toolkit>=3.0.30
  - pygments>=2.17
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.14
  - distributed>=2024.8
  - filelock>=3.13
  - hypothesis>=6.100
  - nbval>=0.11
  - psutil>=6
  - pytest>=8
  - pytest-xdist>=3.5
  - pip
  - pip:
      # conda-forge's `playwright` is the Node program, without the Python package.
      - playwright>=1.45
      # conda-forge's is too old to lay out aligned equations.
      - latex2mathml>=3.81
      # conda-forge's is too old to be told which encodings to consider.
      - chardet>=7.8
      - gymnasium>=1.0
      - pettingzoo>=1.25
      - -e .
