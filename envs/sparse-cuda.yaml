# Sparse fits on a GPU. On Linux this torch wheel brings CUDA with it.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - numpy==2.4.6
      - pydantic==2.14.4
      - PyYAML==6.0.5
      - scipy==1.17.1
      - threadpoolctl==3.8.0
      - xopen==2.1.0
      - numba==0.68.1
      - scikit-learn==1.9.1
      - spams-bin==2.6.14 ; sys_platform == 'linux' and platform_machine == 'x86_64'
      - torch==2.13.0
