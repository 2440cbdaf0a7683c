# The Python that makes the reference logits; the tests find it in APRD_TEST_PYTHON.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2.13
  - transformers=5.17
