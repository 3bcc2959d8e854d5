from physics.table_motion import TILT_S

__all__ = ["TILT_S"]
