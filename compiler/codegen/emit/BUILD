load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "lanes",
    pch = "emitter",
    deps = ["//compiler/codegen/target"],
)

weir_cc_library(
    name = "float32_functions",
    pch = "emitter",
    deps = [":lanes"],
)

weir_cc_library(
    name = "narrow_floats",
    pch = "emitter",
    deps = [":lanes"],
)

weir_cc_library(
    name = "scalar_emitter",
    pch = "emitter",
    deps = [
        ":float32_functions",
        ":lanes",
        ":narrow_floats",
        "//compiler/codegen/graph:scalar_op",
        "//compiler/codegen/target",
        "//runtime/core:dtype",
        "//runtime/core:status",
    ],
)

weir_cc_test(
    name = "scalar_emitter_test",
    pch = "emitter",
    deps = [
        ":scalar_emitter",
        "//compiler/codegen/backend:jit",
        "//compiler/codegen/backend:object_compiler",
        "//runtime/core:float16",
    ],
)

weir_cc_library(
    name = "function_builder",
    pch = "emitter",
    deps = [
        "//compiler/codegen/target",
        "//runtime/core:extent",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "body_emitter",
    pch = "emitter",
    deps = [
        ":function_builder",
        ":scalar_emitter",
        "//compiler/codegen/graph:kernel",
    ],
)

weir_cc_library(
    name = "loop_nest",
    pch = "emitter",
    deps = [":body_emitter"],
)

weir_cc_library(
    name = "reduction",
    pch = "emitter",
    deps = [
        ":function_builder",
        ":loop_nest",
        "//compiler/codegen/graph:kernel",
    ],
)

weir_cc_library(
    name = "tile_transform",
    pch = "emitter",
    deps = [
        ":function_builder",
        ":loop_nest",
        ":scalar_emitter",
        "//compiler/codegen/graph:kernel",
    ],
)

weir_cc_library(
    name = "contraction",
    pch = "emitter",
    deps = [
        ":body_emitter",
        ":function_builder",
        ":products",
        "//compiler/codegen/graph:kernel",
        "//compiler/codegen/schedule",
        "//compiler/codegen/schedule:contraction_tiles",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "kernel_emitter",
    pch = "emitter",
    deps = [
        ":contraction",
        ":loop_nest",
        ":reduction",
        ":tile_transform",
        "//compiler/codegen/graph:kernel",
        "//compiler/codegen/target",
    ],
)

weir_cc_library(
    name = "products",
    pch = "emitter",
    deps = [
        ":function_builder",
        ":lanes",
        ":scalar_emitter",
        "//compiler/codegen/graph:kernel",
        "//runtime/core:dtype",
    ],
)
