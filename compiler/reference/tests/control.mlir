// Control flow, calls and tuples.

!int = tensor<i32>

func.func private @twice(%x: !int) -> !int {
  %0 = stablehlo.add %x, %x : !int
  return %0 : !int
}

func.func @a_loop_sees_outer_values_in_every_iteration() {
  %one = stablehlo.constant dense<1> : !int
  %limit = stablehlo.constant dense<100> : !int
  %0:2 = stablehlo.while(%x = %one, %count = %one) : !int, !int
  cond {
    %more = stablehlo.compare LT, %x, %limit : (!int, !int) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %doubled = func.call @twice(%x) : (!int) -> !int
    %next = stablehlo.add %count, %one : !int
    stablehlo.return %doubled, %next : !int, !int
  }
  check.expect_eq_const %0#0, dense<128> : !int
  check.expect_eq_const %0#1, dense<8> : !int
  return
}

func.func @an_index_out_of_range_takes_the_last_branch() {
  %index = stablehlo.constant dense<-1> : !int
  %0 = "stablehlo.case"(%index) ({
    stablehlo.return %index : !int
  }, {
    %doubled = stablehlo.composite "my.twice" %index {decomposition = @twice} : (!int) -> !int
    stablehlo.return %doubled : !int
  }) : (!int) -> !int
  check.expect_eq_const %0, dense<-2> : !int
  return
}

func.func @tuples_nest() {
  %a = stablehlo.constant dense<1> : !int
  %b = stablehlo.constant dense<2> : !int
  %token = stablehlo.create_token : !stablehlo.token
  %inner = stablehlo.tuple %a, %token, %a : tuple<!int, !stablehlo.token, !int>
  %outer = stablehlo.tuple %inner, %b : tuple<tuple<!int, !stablehlo.token, !int>, !int>
  %0 = stablehlo.get_tuple_element %outer[1]
      : (tuple<tuple<!int, !stablehlo.token, !int>, !int>) -> !int
  check.expect_eq %0, %b : !int
  return
}

func.func @a_body_may_call_a_function() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "stablehlo.map"(%x) <{dimensions = array<i64: 0>}> ({
  ^bb0(%element: !int):
    %doubled = func.call @twice(%element) : (!int) -> !int
    stablehlo.return %doubled : !int
  }) : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<[2, 4]> : tensor<2xi32>
  return
}

func.func @a_collective_of_one_process_changes_nothing() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %future = "stablehlo.async_start"(%x) ({
    %all = "stablehlo.all_gather"(%x) <{all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>}>
        : (tensor<2xi32>) -> tensor<2xi32>
    stablehlo.return %all : tensor<2xi32>
  }) : (tensor<2xi32>) -> !stablehlo.future<tensor<2xi32>>
  %0 = "stablehlo.async_done"(%future) : (!stablehlo.future<tensor<2xi32>>) -> tensor<2xi32>
  check.expect_eq %0, %x : tensor<2xi32>
  return
}
