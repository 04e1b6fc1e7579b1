"""Each key of a scene has the effect that docs/scenes.md gives it, in both dimensions."""

import math
import unittest

from harness import CommandTest, ball, body, floor, scene, vec


class Keys2D(CommandTest):
    d = 2

    def vec(self, *components):
        return vec(self.d, *components)

    def spin(self, rate):
        return rate if self.d == 2 else [0, 0, rate]

    def spin_of(self, row):
        return row["w" if self.d == 2 else "wz"]

    def turn(self, angle):
        return {"angle": angle} if self.d == 2 else {"rotation": [0, 0, math.sin(angle / 2), math.cos(angle / 2)]}

    def box(self, **more):
        return {"type": "box", "size": self.vec(1, 1, 1), **more}

    def after(self, seconds, *bodies, **world):
        return self.final(scene(self.d, *bodies, **world), "--seconds", seconds)

    def on_floor(self, seconds, mover, **material):
        return self.after(seconds, floor(self.d, **material), mover, gravity=self.vec(0, -10))[mover["name"]]

    def test_gravity_and_velocity_make_a_parabola(self):
        end = self.after(1, body("a", position=self.vec(1, 2), velocity=self.vec(3, 4)), gravity=self.vec(0, -10))["a"]
        for key, expected in {"time": 1, "x": 4, "y": 1, "vx": 3, "vy": -6}.items():
            self.assertAlmostEqual(end[key], expected, delta=1e-3)

    def test_force_is_divided_by_the_given_mass_or_by_that_from_density(self):
        end = self.after(
            1,
            body("given", mass=4, force=self.vec(8)),
            body("dense", self.box(density=2), position=self.vec(0, 5), force=self.vec(8)),
        )
        self.assertAlmostEqual(end["given"]["vx"], 2, delta=1e-3)
        self.assertAlmostEqual(end["dense"]["vx"], 4, delta=1e-3)

    def test_velocity_is_that_of_the_centre_of_mass_and_position_that_of_the_origin(self):
        lopsided = body("a", ball(position=self.vec(1)), angular_velocity=self.spin(math.pi))
        end = self.after(1, lopsided)["a"]
        for key, expected in {"x": 2, "y": 0, "vx": 0, "vy": 0}.items():
            self.assertAlmostEqual(end[key], expected, delta=1e-3)

    def test_damping_decays_exponentially(self):
        end = self.after(
            1, body("a", velocity=self.vec(4), angular_velocity=self.spin(4), linear_damping=1, angular_damping=0.5)
        )["a"]
        self.assertAlmostEqual(end["vx"], 4 * math.exp(-1), delta=0.02)
        self.assertAlmostEqual(self.spin_of(end), 4 * math.exp(-0.5), delta=0.02)

    def test_locked_sleeping_disabled_and_kinematic_bodies_do_not_fall(self):
        kinds = [{"locks": ["y"]}, {"asleep": True}, {"disabled": True}, {"type": "kinematic"}, {}]
        bodies = [body(str(i), position=self.vec(3 * i), **kind) for i, kind in enumerate(kinds)]
        end = self.after(1, *bodies, gravity=self.vec(0, -10))
        self.assertEqual([round(row["y"], 2) for row in end.values()], [0, 0, 0, 0, -5])

    def test_fixed_rotation_makes_a_ball_slide_to_a_stop(self):
        end = self.on_floor(2, body("a", position=self.vec(0, 0.5), velocity=self.vec(6), fixed_rotation=True))
        self.assertAlmostEqual(end["x"], 6**2 / (2 * 0.6 * 10), delta=0.1)

    def test_static_friction_holds_what_kinetic_friction_would_not(self):
        def pushed(**material):
            crate = body("a", self.box(**material), position=self.vec(0, 0.5), mass=1, force=self.vec(3))
            return self.on_floor(1, crate, **material)["x"]

        self.assertAlmostEqual(pushed(friction=0.1), 1, delta=0.05)
        self.assertLess(pushed(friction=0.1, static_friction=0.8), 0.05)

    def test_restitution_presets_and_kick_set_the_rebound(self):
        for material, speed in [
            ({"restitution": 0.5}, 2),
            ({"material": "rubber"}, 3.2),
            ({"material": "rubber", "restitution": 0.25}, 1),
            ({"kick": 3}, 3),
        ]:
            end = self.after(1, floor(self.d, **material), body("a", position=self.vec(0, 1), velocity=self.vec(0, -4)))
            self.assertAlmostEqual(end["a"]["vy"], speed, delta=0.02, msg=material)

    def test_a_conveyor_carries_a_crate(self):
        end = self.on_floor(1, body("a", self.box(), position=self.vec(0, 0.5)), surface_speed=2)
        self.assertAlmostEqual(end["vx"], 2, delta=0.02)

    def test_rolling_resistance_stops_a_ball(self):
        rolling = {"position": self.vec(0, 0.5), "velocity": self.vec(1), "angular_velocity": self.spin(-2)}
        self.assertAlmostEqual(self.on_floor(3, body("a", **rolling))["vx"], 1, delta=0.02)
        self.assertAlmostEqual(
            self.on_floor(3, body("a", ball(rolling_resistance=0.1), **rolling))["vx"], 0, delta=0.02
        )

    def test_filters_and_sensors_let_a_ball_through_the_floor(self):
        for mine, floors, passes in [
            ({"ignore": [3]}, {"layers": [3]}, True),
            ({"ignore": [3]}, {}, False),
            ({"group": -1}, {"group": -1}, True),
            ({}, {"sensor": True}, True),
        ]:
            end = self.on_floor(1, body("a", ball(**mine), position=self.vec(0, 1)), **floors)
            self.assertAlmostEqual(end["y"], -4 if passes else 0.5, delta=0.02, msg=(mine, floors))

    def test_each_geometry_rests_at_its_own_height(self):
        corners = [self.vec(x, y, z) for x in (-1, 1) for y in (-0.3, 0.3) for z in (-1, 1)]
        plank = {"type": "box", "size": self.vec(0.4, 2, 2), **self.turn(math.pi / 2)}
        for shape, height in [
            (self.box(radius=0.1), 0.6),
            ({"type": "hull", "points": corners, "radius": 0.1}, 0.4),
            ({"type": "capsule", "a": self.vec(-1), "b": self.vec(1), "radius": 0.25}, 0.25),
            (plank, 0.2),
        ]:
            ground = body("ground", {"type": "plane", "normal": self.vec(0, 2)}, type="static")
            end = self.after(2, ground, body("a", shape, position=self.vec(0, 1)), gravity=self.vec(0, -10))
            self.assertAlmostEqual(end["a"]["y"], height, delta=0.01, msg=shape)

    def test_cylinders_and_cones_stand_on_their_bases_in_3d(self):
        if self.d != 3:
            return
        for shape, height in [
            ({"type": "cylinder", "radius": 0.5, "height": 0.6}, 0.3),
            ({"type": "cone", "radius": 0.5, "height": 0.8, "rounding": 0.1}, 0.5),
        ]:
            ground = body("ground", {"type": "plane", "normal": self.vec(0, 1)}, type="static")
            end = self.after(2, ground, body("a", shape, position=self.vec(0, 1)), gravity=self.vec(0, -10))
            self.assertAlmostEqual(end["a"]["y"], height, delta=0.01, msg=shape)

    def test_sleep_can_be_turned_off_for_the_world_or_one_body(self):
        def awake(mine, **world):
            return self.simulate(scene(self.d, body("a", **mine), **world), "--seconds", 2)["awake_bodies"]

        self.assertEqual([awake({}), awake({}, sleep=False), awake({"never_sleep": True})], [0, 1, 1])

    def test_sleep_speed_decides_whether_a_slider_stops(self):
        def final_speed(speed, **mine):
            slider = body("a", self.box(friction=0), position=self.vec(0, 0.5), velocity=self.vec(speed), **mine)
            return self.on_floor(2, slider, friction=0)["vx"]

        self.assertEqual([final_speed(0.03), final_speed(0.2, sleep_speed=0.3)], [0, 0])
        self.assertAlmostEqual(final_speed(0.03, sleep_speed=0.01), 0.03, places=4)
        self.assertAlmostEqual(final_speed(0.2), 0.2, places=4)

    def test_sleep_speed_must_be_positive(self):
        self.save(scene(self.d, body("a", sleep_speed=0)))
        self.assertIn("bodies[0].sleep_speed: must be positive", self.carom("run", "scene.json").stderr)

    def test_units_per_meter_leaves_density_in_metres(self):
        cube = {"type": "box", "size": self.vec(100, 100, 100)}
        end = self.after(1, body("a", cube, force=self.vec(50000)), units_per_meter=100)["a"]
        self.assertAlmostEqual(end["vx"], 50, delta=0.01)

    def test_events_give_the_time_and_size_of_each_meeting(self):
        gate = body("gate", self.box(sensor=True), type="static", position=self.vec(0, 4))
        shot = body("shot", ball(restitution=0.5), position=self.vec(0, 6.55), velocity=self.vec(0, -10), mass=2)
        self.simulate(scene(self.d, floor(self.d), gate, shot), "--seconds", 1, "--events", "events.csv")
        enter, leave, hit = self.rows("events.csv")
        for row, kind, time in [(enter, "enter", 0.155), (leave, "exit", 0.355)]:
            self.assertEqual(list(row.values())[1:], [kind, "gate", "shot", "", "", ""])
            self.assertAlmostEqual(float(row["time"]), time, delta=2e-3)
        self.assertEqual((hit["kind"], {hit["a"], hit["b"]}), ("impact", {"floor", "shot"}))
        for key, expected in {"time": 0.605, "speed": 10, "impulse": 30, "energy": 75}.items():
            self.assertAlmostEqual(float(hit[key]) / expected, 1, delta=1e-3)

    def test_an_impact_under_the_threshold_sends_no_event(self):
        shot = body("shot", position=self.vec(0, 1), velocity=self.vec(0, -4))
        for threshold, count in [(3, 1), (5, 0)]:
            self.simulate(scene(self.d, floor(self.d), shot, impact_threshold=threshold), "--events", "events.csv")
            self.assertEqual(len(self.rows("events.csv")), count)

    def test_max_impulse_is_all_that_a_shape_takes(self):
        pane = body("pane", self.box(max_impulse=6), type="static", position=self.vec(2))
        end = self.after(1, pane, body("a", velocity=self.vec(10), mass=2))["a"]
        self.assertAlmostEqual(end["vx"], 7, delta=1e-3)

    def test_surface_velocity_carries_a_box(self):
        belt = body("belt", self.box(size=self.vec(20, 1, 20), surface_velocity=self.vec(2)), type="static")
        end = self.after(1, belt, body("a", self.box(), position=self.vec(0, 1)), gravity=self.vec(0, -10))["a"]
        self.assertAlmostEqual(end["vx"], 2, delta=1e-3)

    def test_a_body_stops_at_the_first_that_it_does_not_ignore(self):
        walls = [body(f"wall{x}", self.box(), type="static", position=self.vec(x)) for x in (2, 6)]
        shot = body("a", ball(restitution=1), velocity=self.vec(100), stop_at_hit=True)
        self.simulate(scene(self.d, *walls, shot, ignored_pairs=[{"a": "a", "b": "wall2"}]), "--events", "events.csv")
        stops = [row for row in self.rows("events.csv") if "stop" in row.values()]
        self.assertEqual(len(stops), 1)
        self.assertAlmostEqual(float(stops[0]["time"]), 0.05, delta=1e-4)


class Keys3D(Keys2D):
    d = 3

    def test_spin_friction_stops_a_top(self):
        top = {"position": [0, 0.5, 0], "angular_velocity": [0, 5, 0]}
        self.assertAlmostEqual(self.on_floor(2, body("a", ball(spin_friction=1e-9), **top))["wy"], 5, delta=0.05)
        self.assertAlmostEqual(self.on_floor(2, body("a", **top))["wy"], 3.8, delta=0.05)
        self.assertAlmostEqual(self.on_floor(2, body("a", ball(spin_friction=0.1), **top))["wy"], 0, delta=0.05)


class Segment(CommandTest):
    def test_a_segment_holds_a_ball(self):
        wire = body("wire", {"type": "segment", "a": [-1, 0], "b": [1, 0]}, type="static")
        end = self.final(scene(2, wire, body("a", position=[0, 2]), gravity=[0, -10]), "--seconds", 2)
        self.assertAlmostEqual(end["a"]["y"], 0.5, delta=0.01)


if __name__ == "__main__":
    unittest.main()
