"""The model of `configs/pipeline.yaml`."""

from game.pipeline.config.whole import Config

__all__ = ["Config"]
