// Plays the recorded game and then seeded storms of boxes, and prints checksums of every state along the way.
// The same source runs on the host, a Z80 and an ATmega328P; tests/tiny/replay compares what they print.
#include "../../examples/tiny/game.h"

#if defined(__SDCC)
#define SIMULATOR (*(volatile char *)0x7fff)
static void put(char c) {
    SIMULATOR = 'p';
    SIMULATOR = c;
}
static void finish(void) { SIMULATOR = 's'; }
#elif defined(__AVR__)
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
static void put(char c) {
    UCSR0B = 1 << TXEN0;
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)c;
}
// Sleeping with interrupts off ends the simulation.
static void finish(void) {
    cli();
    sleep_mode();
}
#else
#include <stdio.h>
static void put(char c) { putchar(c); }
static void finish(void) {}
#endif

#ifndef __AVR__
#define PROGMEM
#define pgm_read_byte(pointer) (*(pointer))
#endif

#ifndef STORMS
#define STORMS 8
#endif

enum { BOXES = 10, STORM_STEPS = 60 };

static const char recording[] PROGMEM =
#include "recording.inc"
    ;

static game played;
static crmt_box boxes[BOXES];
static uint16_t checksum, rng = 1;

static void mix(uint16_t value) {
    checksum = (uint16_t)((uint16_t)(checksum << 5) + checksum + (checksum >> 11) + value);
}

static void mix_length(crmt_length value) {
    mix((uint16_t)value);
#ifdef CAROM_TINY_32
    mix((uint16_t)(value >> 16));
#endif
}

static void mix_world(const crmt_world *world) {
    for (crmt_box *box = crmt_next(world, 0); box; box = crmt_next(world, box)) {
        mix_length(box->position[CRMT_X]);
        mix_length(box->position[CRMT_Y]);
        mix_length((crmt_length)box->velocity[CRMT_X]);
        mix_length((crmt_length)box->velocity[CRMT_Y]);
        mix((uint16_t)((uint16_t)box->flags << 8 | box->touch));
    }
}

static void report(const char *name) {
    while (*name) put(*name++);
    put('=');
    for (uint8_t shift = 16; shift;) put("0123456789abcdef"[checksum >> (shift -= 4) & 15]);
    put('\n');
}

// The order in which arguments are worked out differs between compilers, so no call has two rolls in it.
static uint16_t roll(void) {
    rng ^= (uint16_t)(rng << 7);
    rng ^= rng >> 9;
    rng ^= (uint16_t)(rng << 8);
    return rng;
}

static uint8_t roll_bits(uint8_t mask) { return (uint8_t)(roll() >> 4) & mask; }

static crmt_speed roll_speed(void) {
    const uint8_t kind = roll_bits(15);
    if (kind == 0) return (int16_t)roll();
    if (kind < 5) return (crmt_speed)((roll_bits(3) - 2) * 256);
    return (crmt_speed)((crmt_speed)(roll() & 2047) - 1024);
}

static crmt_box *drop_in(crmt_world *world, uint8_t flags, crmt_length from) {
    const crmt_length x = (crmt_length)(from + CRMT_PIXELS(roll_bits(30)));
    const crmt_length y = (crmt_length)(from + CRMT_PIXELS(roll_bits(30)));
    const uint8_t width = (uint8_t)(2 + roll_bits(6)), height = (uint8_t)(2 + roll_bits(5));
    return crmt_add(world, x, y, width, height, flags);
}

static void meddle(crmt_world *world, crmt_box *box) {
    const crmt_speed x = roll_speed(), y = roll_speed();
    const uint8_t direction = roll_bits(3);
    switch (roll_bits(15)) {
    case 0: crmt_set_gravity(world, box, direction); break;
    case 1: crmt_force(box, x, y); break;
    case 2: mix(crmt_move(world, box, x, y)); break;
    case 3: mix(crmt_touching(world, box)); break;
    case 4: crmt_throw(world, x, y); break;
    case 5:
    case 6: mix(crmt_hold(world, box, crmt_neighbor(world, box, direction, 1024))); break;
    case 7:
        if (box != played.player.box && !direction) crmt_remove(world, box);
        break;
    default: crmt_impulse(box, x, y);
    }
}

// Most storms are in a small room of the game's tiles. Every fourth has no map, and is in the format's far corner.
static void storm(uint8_t number) {
    crmt_world *world = &played.world;
    const uint8_t open = (number & 3) == 3;
    const crmt_length from = open ? (crmt_length)(0U - CRMT_PIXELS(36)) : 0;
    crmt_clear(world);
    world->boxes = boxes;
    world->capacity = BOXES;
    world->gravity = (crmt_speed)(1 + roll_bits(127));
    world->map.cells = open ? 0 : played.cells;
    world->map.columns = 6;
    world->map.rows = 5;
    world->map.masks = open ? 0 : (const uint8_t *)tile_pictures;
    static uint8_t pixels[200];
    uint8_t *const speck = pixels + roll_bits(127);
    *speck = roll_bits(0x66);
    world->screen.pixels = (number & 3) == 2 ? pixels : 0;
    world->screen.width = 40;
    world->screen.height = 37;
    world->screen.paged = number & 4;
    for (uint8_t cell = 0; cell < 30; cell++) played.cells[cell] = roll_bits(3) ? AIR : roll_bits(7);
    for (uint8_t i = 0; i < 8; i++) {
        crmt_material *material = &world->materials[i];
        material->friction = roll_bits(63);
        material->terminal = i & 1 ? 900 : 0;
        material->bounce = i < 4 ? 0 : i < 6 ? 255 : roll_bits(255);
        material->climb = roll_bits(3);
    }
    do played.player.box = drop_in(world, CRMT_STRONG, from);
    while (!played.player.box);
    for (uint8_t i = 0; i < 30; i++) drop_in(world, roll_bits(i & 3 ? 0xe4 : 0xff), from);
    for (uint8_t step = 0; step != STORM_STEPS; step++) {
        const uint8_t slot = roll_bits(15);
        if (slot < world->used) meddle(world, boxes + slot);
        crmt_control(world, &played.player, roll_bits(15));
        crmt_step(world);
        mix_world(world);
    }
}

int main(void) {
    game_start(&played);
    const volatile uint8_t level_fits = CAROM_TINY_TILE == 8; // volatile, or SDCC warns of dead code
    for (const char *key = recording; pgm_read_byte(key); key++) {
        if (!level_fits) break;
        game_step(&played, (char)pgm_read_byte(key));
        mix_world(&played.world);
    }
    report(played.won ? "won" : "lost");
    for (uint8_t number = 0; number < STORMS; number++) storm(number);
    report("storms");
    finish();
    return 0;
}
