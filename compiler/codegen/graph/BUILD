load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(name = "scalar_op")
