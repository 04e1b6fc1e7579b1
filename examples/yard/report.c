// Keeps count of what happens, and prints it at the end. Play does not depend on it.
#include "yard.h"

#include <stdio.h>

static float gap(const crm3_world *world, crm3_joint joint) {
    const crm3_joint_state state = crm3_joint_read(world, joint);
    return distance3(state.anchor_a, state.anchor_b);
}

static bool is_between(const crm3_event *event, crm3_body a, crm3_body b) {
    return (event->body_a.id == a.id && event->body_b.id == b.id) ||
           (event->body_a.id == b.id && event->body_b.id == a.id);
}

static void watch_hero(yard *game) {
    const crm3_character_state state = crm3_character_read(game->world, game->hero);
    const crm3_vec velocity = crm3_body_velocity(game->world, game->hero);
    if (game->driving) {
        game->tally.driven += fabsf(crm3_vehicle_read(game->world, game->buggy).speed) * STEP;
        return;
    }
    if (game->crouched) game->tally.crouched += STEP;
    if (game->crouched && !game->held.crouch) game->tally.kept_low += STEP;
    if (state.submerged == 0 || state.on_floor) return;
    game->tally.swum += hypotf(velocity.x, velocity.z) * STEP;
    game->tally.deepest =
        fmaxf(game->tally.deepest, POND.y - crm3_body_position(game->world, game->hero).y - HERO_HEIGHT / 2);
}

void keep_tally(yard *game) {
    const crm3_world *world = game->world;
    watch_hero(game);
    game->tally.ball_speed = fmaxf(game->tally.ball_speed, crm3_to_polar(crm3_body_velocity(world, game->ball)).size);
    game->tally.lost_time += crm3_world_stats(world).lost_time;
    for (int i = 0; i <= LINKS; i++)
        game->tally.widest_link = fmaxf(game->tally.widest_link, gap(world, game->chain[i]));
    for (int i = 0; i < DUMMIES; i++)
        for (int bone = 1; bone < BONES; bone++)
            game->tally.widest_joint = fmaxf(game->tally.widest_joint, gap(world, game->dummies[i].joints[bone]));

    int count;
    const crm3_event *events = crm3_world_events(world, &count);
    for (const crm3_event *event = events; event < events + count; event++) {
        if (event->type != CRM_IMPACT || event->speed < 3) continue;
        for (int i = 0; i < BLOCKS; i++) game->tally.ball_hits += is_between(event, game->ball, game->blocks[i].body);
        for (int i = 0; i < PROPS; i++)
            for (int k = 0; k < DUMMIES * BONES; k++)
                game->tally.thrown_hits +=
                    is_between(event, game->props[i], game->dummies[k / BONES].bodies[k % BONES]);
    }
}

void print_report(const yard *game) {
    crm3_placement bodies[256];
    const int count = crm3_world_bodies(game->world, bodies, 256);
    int buried = 0;
    for (int i = 0; i < count && i < 256; i++) {
        const crm3_vec at = crm3_body_center(game->world, bodies[i].body);
        buried += crm3_body_type(game->world, bodies[i].body) != CRM_STATIC && at.y < ground_height(at.x, at.z);
    }
    printf("seconds %.1f\nscore %d\nwalked %.1f\nthrows %d\nthrown_hits %d\n", game->time, game->score, game->walked,
           game->tally.throws, game->tally.thrown_hits);
    printf("seconds_crouched %.1f\nseconds_kept_low %.2f\nswum %.1f\ndeepest_dive %.2f\n", game->tally.crouched,
           game->tally.kept_low, game->tally.swum, game->tally.deepest);
    printf("driven %.1f\n", game->tally.driven);
    printf("ball_speed %.1f\nball_hits %d\nblocks_down %d\ndummies_down %d\n", game->tally.ball_speed,
           game->tally.ball_hits, game->tally.blocks_down, game->tally.dummies_down);
    printf("widest_link %.3f\nwidest_joint %.3f\nbodies_under_ground %d\nlost_time %d\n", game->tally.widest_link,
           game->tally.widest_joint, buried, game->tally.lost_time);
}
