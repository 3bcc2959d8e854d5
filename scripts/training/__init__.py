"""The parts of `train_pipeline.py`."""
