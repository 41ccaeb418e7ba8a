/* A model of every family in one Cortex-M4 program, which reports through the debugger. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components.h"
#include "gate.h"
#include "letters.h"
#include "map.h"
#include "mass.h"
#include "penguins.h"
#include "sunspots.h"

#define STACK_TOP 0x20010000
#define COPROCESSOR_ACCESS (*(volatile unsigned long *)0xE000ED88)

void _start(void);

/* The floating-point unit is off at reset. */
static void reset(void) {
    COPROCESSOR_ACCESS |= 0xFul << 20;
    _start();
}

/* The first stack pointer; then reset, the non-maskable interrupt and the hard fault. */
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))STACK_TOP, reset, abort, abort,
};

static int failed(const char *name, int row) {
    printf("%s: %s\n", name, row ? "FAILED" : "agrees with nn");
    return row != 0;
}

int main(void) {
    const penguins_input bird[PENGUINS_INPUTS] = {47.5f, 14.2f, PENGUINS_GAP, 5200};
    penguins_output outputs[PENGUINS_OUTPUTS];
    if (penguins_predict(bird, outputs) != 0) return 1;
    if (strcmp(penguins_label(outputs, PENGUINS_OUT_SPECIES), "Gentoo") != 0) return 1;

    return failed("penguins", penguins_self_test()) + failed("mass", mass_self_test())
        + failed("gate", gate_self_test()) + failed("components", components_self_test())
        + failed("sunspots", sunspots_self_test()) + failed("letters", letters_self_test())
        + failed("map", map_self_test());
}
