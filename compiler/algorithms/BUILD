load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

# Numerical methods written with the builder. They are tested through the ops that use them.
[
    weir_cc_library(
        name = name,
        deps = deps + ["//compiler/builder"],
    )
    for name, deps in {
        "bessel": [
            ":precision",
            ":series",
        ],
        "error_function": [
            ":precision",
            ":series",
        ],
        "float_bits": [":precision"],
        "gamma_function": [
            ":precision",
            ":series",
        ],
        "precision": [],
        "quantized_product": [],
        "ranking": [],
        "rows": [],
        "scan": [],
        "series": [":precision"],
        "trigonometry": [":precision"],
    }.items()
]
