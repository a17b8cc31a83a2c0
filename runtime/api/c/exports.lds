/* The version's name is libtensorflow's, so that a program linked against that loads this. */
VERS_1.0 {
  global:
    TF_*;
    TFE_*;
  local:
    *;
};
