// Wrecking Yard: a minute in which to bring down a tower and its dummies, by hand or with a wrecking ball.
#pragma once

#include "arcade.h"

enum { STOREYS = 7, BLOCKS = 5 * STOREYS, LINKS = 10, DUMMIES = 3, PROPS = 21, BONES = CRM_HUMANOID_BONES };
enum { VEST, FACE, HELMET, ARM, LEG, WHEEL, COSTUME };
enum { SAMPLES = 57 }; // of the ground's height, a metre apart each way

#define ROUND_SECONDS 60.0f
#define THROW_SPEED 17.0f
#define GRAVITY ((crm3_vec){0, -9.81f, 0})

// The ball hangs from the hook, and the winch hauls it towards the mast.
#define HOOK ((crm3_vec){-4, 10.5f, 0})
#define WINCH ((crm3_vec){-13, 9.5f, 0})

// The middle of the pond, at its surface.
#define POND ((crm3_vec){-11, -0.1f, 13})
#define POND_RADIUS 6.0f

// Where the hero's middle is, in the buggy's frame.
#define SEAT ((crm3_vec){-0.2f, 0.55f, 0})

#define WHEEL_RADIUS 0.4f

#define HERO_HEIGHT 1.7f
#define CROUCHED_HEIGHT 1.0f

typedef struct input {
    float forward, right;          // -1 to 1
    float turn, tilt;              // radians in this step, to the left and up
    bool jump, crouch, use, winch; // to crouch in water is to dive

} input;

// Something to knock down. It scores when it has dropped half a metre.
typedef struct target {
    crm3_body body;
    float height;
    bool down;
} target;

typedef struct yard {
    crm3_world *world;
    crm3_body ground, pipe, crane, pedestals[DUMMIES - 1], hero, buggy, links[LINKS], ball, props[PROPS];
    crm3_body costume[COSTUME];         // disabled bodies, which are only drawn
    crm3_joint chain[LINKS + 1], cable; // the cable is null unless the winch is hauling
    crm3_ragdoll dummies[DUMMIES];
    target blocks[BLOCKS], heads[DUMMIES];

    input held;           // in the step before
    float heading, pitch; // radians, as in a crm3_polar
    float time, cleared;  // s of play; the time at which the last target fell, or zero
    float walked;         // m
    bool crouched, driving;
    int score;

    struct {
        int blocks_down, dummies_down, throws, thrown_hits, ball_hits, lost_time;
        float crouched, kept_low, swum, deepest; // s; s with no room to stand; m; m of water over its head
        float driven;                            // m
        float ball_speed, widest_link, widest_joint;
    } tally;
} yard;

float ground_height(float x, float z);
crm3_geometry hero_outline(float height);
void build_yard(yard *game);

void play_step(yard *game, input input);
bool is_over(const yard *game);
// Whether the hero is near enough to get in.
bool buggy_in_reach(const yard *game);
// The prop that the hero would pick up, or null.
crm3_body prop_in_reach(const yard *game);
crm3_vec throw_velocity(const yard *game);

// Where the script has got to.
typedef struct script {
    int cue;
    float since; // the time at which that began
} script;

input scripted_input(const yard *game, script *script);

void draw_game(const yard *game);

void keep_tally(yard *game);
void print_report(const yard *game);
