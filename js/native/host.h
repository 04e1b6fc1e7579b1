// What the WebAssembly module and js/runtime/instance.js ask of each other.
#pragma once

#include "carom/carom.h"

#define JS_EXPORT(name) __attribute__((export_name(#name)))
#define JS_IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

// Keeps the message of a call that fails, to be thrown when the call has returned.
extern const crm_log js_log;

// Calls the game's function, with the address of each argument. It never throws.
JS_IMPORT(callBack) bool js_call_back(int index, void *user, void **arguments);
