import unittest

from tools.compare_passes.normal_form import NormalForm

_READ = '%{} = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>'
_ASSIGN = '"tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<f32>) -> ()'


def _unary(result: str, name: str, operand: str, attributes: str = "") -> str:
    return f'%{result} = "tf.{name}"(%{operand}) {attributes} : (tensor<f32>) -> tensor<f32>'


def _same(first: list[str], second: list[str]) -> bool:
    def form(ops: list[str]) -> NormalForm:
        lines = ['"builtin.module"() ({', '"func.func"() <{sym_name = "f"}> ({']
        lines += ["^bb0(%x: tensor<f32>, %v: tensor<!tf_type.resource>):", *ops]
        return NormalForm("\n".join(lines + ["}) : () -> ()"] * 2), str)

    return form(first).lacking_in(form(second)) is None


class NormalFormTest(unittest.TestCase):
    def test_names_and_the_order_of_independent_ops_do_not_matter(self) -> None:
        first = [_unary("a", "Neg", "x"), _unary("b", "Exp", "x")]
        self.assertTrue(_same(first, [_unary("0", "Exp", "x"), _unary("1", "Neg", "x")]))

    def test_operands_matter(self) -> None:
        first = [_unary("a", "Neg", "x"), _unary("b", "Exp", "x")]
        self.assertFalse(_same(first, [_unary("a", "Neg", "x"), _unary("b", "Exp", "a")]))

    def test_attributes_matter_but_not_where_they_are_printed(self) -> None:
        first = [_unary("a", "Op", "x", '<{k = "a: b, c"}> {n = 1 : i64}')]
        self.assertTrue(_same(first, [_unary("a", "Op", "x", '{k = "a: b, c", n = 1 : i64}')]))
        self.assertFalse(_same(first, [_unary("a", "Op", "x", '{k = "a: b, c", n = 2 : i64}')]))

    def test_a_read_may_not_pass_an_assignment(self) -> None:
        self.assertFalse(_same([_READ.format("a"), _ASSIGN], [_ASSIGN, _READ.format("a")]))
