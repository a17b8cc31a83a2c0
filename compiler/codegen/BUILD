load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "assemble",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/schedule",
        "//compiler/codegen/target",
        "//runtime/compiled:program",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "plan",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/passes:elide_copies",
        "//compiler/codegen/passes:expand_winograd",
        "//compiler/codegen/passes:fold_scales",
        "//compiler/codegen/passes:fuse_kernels",
        "//compiler/codegen/passes:group_channels",
        "//compiler/codegen/passes:group_kernels",
        "//compiler/codegen/passes:keep_borders",
        "//compiler/codegen/passes:pack_weights",
        "//compiler/codegen/passes:pass_constants",
        "//compiler/codegen/passes:remove_dead_steps",
        "//compiler/codegen/passes:simplify_conversions",
        "//compiler/codegen/schedule",
        "//compiler/codegen/target",
        "//compiler/codegen/weights:packer",
    ],
)

weir_cc_library(
    name = "compile",
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":assemble",
        ":plan",
        "//compiler/codegen/backend:code_pages",
        "//compiler/codegen/backend:jit",
        "//compiler/codegen/backend:object_compiler",
        "//compiler/codegen/emit:kernel_emitter",
        "//compiler/codegen/import",
        "//compiler/codegen/target",
        "//compiler/expand",
        "//runtime/compiled:executable",
        "//runtime/compiled:packing",
        "//runtime/compiled:program",
        "//runtime/core:thread_pool",
    ],
)

weir_cc_test(
    name = "compile_test",
    srcs = [
        "compile_fixture.h",
        "compile_test.cc",
        "narrow_products_test.cc",
    ],
    pch = "mlir",
    deps = [
        ":compile",
        "//compiler/builder",
        "//compiler/reference",
        "//runtime/core:thread_pool",
    ],
)
