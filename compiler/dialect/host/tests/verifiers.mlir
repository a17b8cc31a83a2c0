// RUN: weir-opt %s -split-input-file -verify-diagnostics

func.func @run_takes_the_arguments_of_its_compilation(%x: !host.tensor, %y: !host.tensor) {
  %program = host.compile @cluster(%x) : !host.tensor
  // expected-error @+1 {{needs a program compiled for its own arguments}}
  host.run %program(%y) : (!host.tensor) -> ()
  return
}

// -----

func.func @callee_must_exist() {
  // expected-error @+1 {{refers to @absent, which is no function}}
  host.call @absent()
  return
}

// -----

func.func @condition_has_one_result(%x: !host.tensor) {
  // expected-error @+1 {{needs @condition_has_one_result to have 1 arguments and 1 results}}
  %0 = host.while @condition_has_one_result do @condition_has_one_result(%x) : !host.tensor
  return
}
