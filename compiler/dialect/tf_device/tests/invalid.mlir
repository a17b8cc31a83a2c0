// RUN: weir-opt -split-input-file -verify-diagnostics %s

func.func @too_few_replicas(%a: tensor<f32>) {
  // expected-error @+1 {{to be 'n' (2), got 1}}
  tf_device.replicate([%a] as %x: tensor<f32>) {n = 2 : i32} {
  }
  return
}

// -----

func.func @too_few_devices() {
  // expected-error @+1 {{expects 'n' (2) device names for "CORE"}}
  tf_device.replicate {n = 2 : i32, devices = {CORE = ["d0"]}} {
  }
  return
}

// -----

func.func @result_of_another_type(%a: tensor<f32>) {
  // expected-error @+1 {{result #0 has type 'tensor<i32>'}}
  %r = "tf_device.cluster"() ({
    tf_device.return %a : tensor<f32>
  }) : () -> tensor<i32>
  return
}
