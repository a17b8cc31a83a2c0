/* The version's name is libtensorflow's, so that a program linked against that loads this. */
VERS_1.0 {
  global:
    TF_*;
    TFE_*;
    /* The statics of MLIR's inline functions, and their guards. They identify traits and
       interfaces, so the shared MLIR library must use the same ones. */
    _ZZN4mlir*;
    _ZGVZN4mlir*;
  local:
    *;
};
