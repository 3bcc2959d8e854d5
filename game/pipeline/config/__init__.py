"""The model of `configs/pipeline.yaml`."""

from game.pipeline.config.whole import PipelineConfig

__all__ = ["PipelineConfig"]
