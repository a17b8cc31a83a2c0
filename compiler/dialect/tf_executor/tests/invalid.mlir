// RUN: weir-opt -split-input-file -verify-diagnostics %s

func.func @plain_op_in_graph() {
  tf_executor.graph {
    // expected-error @+1 {{unallowed inside a tf_executor.graph region}}
    "tf.A"() : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

func.func @data_after_control(%x: tensor<f32>) {
  %r = tf_executor.graph {
    %c = tf_executor.ControlTrigger
    // expected-error @+1 {{found non-control operand #1 after control operand}}
    tf_executor.fetch %c, %x : !tf_executor.control, tensor<f32>
  }
  return
}

// -----

func.func @reference_from_a_value(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{expects same operand and output element type}}
    %e:2 = tf_executor.Enter %x frame "f" : (tensor<f32>) -> (tensor<!tf_type.f32ref>, !tf_executor.control)
    tf_executor.fetch
  }
  return
}

// -----

func.func @source_without_sink() {
  tf_executor.graph {
    // expected-error @+1 {{expects a single user for produced token}}
    %s:3 = tf_executor.NextIteration.Source : tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @switch_without_predicate(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{number of operands and types do not match}}
    %s:3 = tf_executor.Switch %x : tensor<f32>
    tf_executor.fetch
  }
  return
}
