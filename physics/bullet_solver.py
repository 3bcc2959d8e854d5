"""The settings of pybullet's contact solver, which are suited to each tick of a fall."""

from physics.bullet_bodies import BulletBodies
from physics.bullet_units import GRAVITY, TICK_S
from physics.step_size import FEW_BODIES, MENDED, StepSize

# Each step starts from this share of the last one's impulses. With all of them, a tall stack sways
# more and more until it falls. A bounce starts from none: pybullet would keep the friction of the
# impact in the next step, when nothing presses, and so spin the body.
_WARM_START = 0.95
# Mending an overlap adds to a bounce, so little is mended while anything rocks or is fast.
_OVERLAP_MENDED_IN_A_BOUNCE = 0.01
# An overlap of less is not mended. This is pybullet's own default.
_SLOP = 1e-5
# pybullet renews the points of contact of two boxes only while they overlap. One that rolls over an
# edge lifts by a hair in each step, so it would keep its first normal and swing round as if hinged.
# So bodies may overlap by this share of g times the step squared.
_ROLLING_LIFT = 0.3
# To sink in by that much jolts a stack, so bodies get a skin in which to overlap: this thick, or
# this share of the thinnest. But a skin meets a contact early, which costs a rocking block energy.
_SKIN, _SKIN_SHARE = 0.0025, 0.01
# An overlap that is this deep is mended without giving the bodies any speed (a split impulse). So
# is any overlap of a few fast bodies, which would otherwise rebound at a tenth of their speed.
_DEEP = 0.04
# An articulated body has no split impulse, so a deep overlap would fire it away, and the faster the
# finer the steps. It rises out at no more than this speed.
_RISING_SPEED = 3.0
# Slower meetings do not bounce, or nothing would come to rest. Gravity gives this in three steps.
_LEAST_BOUNCING_SPEED = 3.0


class BulletSolver:
    """Lengths and speeds are in the world's units."""

    def __init__(self, made: BulletBodies, step_size: StepSize) -> None:
        self._made, self._step_size = made, step_size
        self._in_use: dict[str, float] = {}
        self._depth = 0.0
        made.call(
            "setPhysicsEngineParameter",
            deterministicOverlappingPairs=1,
            restitutionVelocityThreshold=_LEAST_BOUNCING_SPEED,
        )

    def choose_skin(self) -> None:
        """Call it once the first pieces to move are known, and before any body is made."""
        made, step_size = self._made, self._step_size
        if not step_size.may_rock:
            made.skin = min(_SKIN, _SKIN_SHARE * step_size.thinnest_mm / made.units.mm)

    def note_overlaps(self, live_count: int) -> None:
        """Call it before a tick's bodies are made anew, since those forget their contacts."""
        self._depth = 0.0
        if live_count <= FEW_BODIES or self._made.has_articulated:
            self._depth = self._made.deepest_overlap()

    def tune(self, steps: int, live_count: int, is_fast: bool, allowed_overlap: float) -> None:
        """Sets it for ticks of so many steps."""
        made, step_size, step_s = self._made, self._step_size, TICK_S / steps
        is_bouncing = (is_fast and made.has_bounces) or step_size.rocks_alone
        are_few_fast = is_fast and live_count <= FEW_BODIES
        lift = _ROLLING_LIFT * GRAVITY * step_s**2 if made.may_hinge else 0.0
        mended = _OVERLAP_MENDED_IN_A_BOUNCE if is_bouncing else step_size.mended
        if made.has_articulated:
            mended = min(mended, MENDED) if is_fast else mended
            if mended * self._depth > _RISING_SPEED * step_s:
                mended = _RISING_SPEED * step_s / self._depth
        wanted = {
            "fixedTimeStep": step_s,
            "contactERP": mended,
            "splitImpulsePenetrationThreshold": 0.0 if are_few_fast else -_DEEP,
            "warmStartingFactor": 0.0 if are_few_fast and is_bouncing else _WARM_START,
            "contactSlop": _SLOP + max(2 * made.skin, lift) + allowed_overlap,
            "solverResidualThreshold": step_size.residual,
            "numSolverIterations": step_size.iterations,
        }
        if wanted != self._in_use:
            self._in_use = wanted
            made.call("setPhysicsEngineParameter", **wanted)
