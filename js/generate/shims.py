"""Writes the C side of the binding: for each function, one that JavaScript can call with numbers alone.

Structs go by address, so that nothing here depends on how the compiler would pass them. A handle goes as its id."""

from collections.abc import Iterator

import rules
from declarations import Api, Function, Variable
from members import is_supplied
from rules import bare
from values import Values


def _is_struct(api: Api, variable: Variable) -> bool:
    return api.resolved(variable.type) in api.structs and not variable.is_pointer and not variable.length


def _shim(api: Api, function: Function) -> str:
    parameters, arguments, before = [], [], ""
    for each in function.parameters:
        parameter, argument = each.spelling() + each.name, each.name
        if is_supplied(each):
            parameter, argument = "", "&js_log" if each.type == "crm_log" else "NULL"
        elif _is_struct(api, each) and each.type in api.handles:
            parameter, argument = f"uint64_t {each.name}", f"({each.type}){{{each.name}}}"
        elif _is_struct(api, each):
            parameter, argument = f"const {each.type} *{each.name}", f"*{each.name}"
        elif any(field.type == "crm_log" for field in api.structs.get(each.type, [])):
            before = f"{each.type} logged = {each.name} ? *{each.name} : ({each.type}){{0}}; logged.log = js_log; "
            argument = "&logged"
        parameters.append(parameter)
        arguments.append(argument)
    call, result = f"{function.name}({', '.join(arguments)})", function.result
    returns, statement = result.spelling(), f"{'return ' * (result.spelling() != 'void ')}{call}"
    if _is_struct(api, result) and result.type in api.handles:
        returns, statement = "uint64_t ", f"{statement}.id"
    elif _is_struct(api, result):
        returns, statement = "void ", f"*result = {call}"
        parameters.append(f"{result.type} *result")
    name, listed = bare(function.name), ", ".join(filter(None, parameters)) or "void"
    return f"JS_EXPORT({name}) {returns}js_{name}({listed}) {{ {before}{statement}; }}"


def _trampoline(values: Values, index: int, field: Variable) -> str:
    listed = ", ".join(each.spelling() + each.name for each in field.parameters or [])
    passed = values.callback_parameters(field)
    unused = "".join(f"(void){each.name}; " for each in field.parameters or [] if each not in passed)
    addresses = ", ".join("&" * (not each.is_pointer) + each.name for each in passed)
    call = f"{'return ' * (field.type != 'void')}js_call_back({index}, user, (void *[]){{{addresses}}})"
    return f"static {field.type} callback_{index}({listed}) {{ {unused}{call}; }}"


def shims(values: Values) -> Iterator[str]:
    api = values.api
    yield '// js/generate/ writes this from the public headers.\n#include "host.h"\n'
    yield from (_shim(api, function) for function in api.functions if function.name not in rules.LEFT_OUT)
    for each in api.declarations:
        if each.kind == "constant" and each.name not in rules.LEFT_OUT:
            yield f"JS_EXPORT({each.name}) const void *js_{each.name}(void) {{ return &{each.name}; }}"
    yield from (_trampoline(values, index, field) for index, field in enumerate(values.callbacks()))
    addresses = ", ".join(f"(size_t)callback_{index}" for index in range(len(values.callbacks())))
    yield f"JS_EXPORT(callback) size_t js_callback(int index) {{ return (size_t[]){{{addresses}}}[index]; }}"
