# Counting and dense training.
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
      - gensim==4.4.0
      - numba==0.68.1
