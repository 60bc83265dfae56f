def test_the_commonest_spelling_stands_and_the_rest_are_counted(read):
    table = read("id,x\n1,France\n2, FRANCE \n3,France\n4,?\n5,None\n6,A+\n7,A-\n", {"x": "category"})
    assert table.frame["x"].cat.categories.tolist() == ["A+", "A-", "France", "None"]
    assert table.frame["x"].isna().sum() == 1
    assert table.repairs == {"category spellings unified": 1}


def test_forms_of_an_answer_are_one_category(column):
    assert column(["Yes", "Yes", "TRUE", "No"], "category") == ["Yes", "Yes", "Yes", "No"]
    assert column(["1.0", "0"], "category") == ["1", "0"]


def test_letter_codes_are_not_answers(column):
    assert column(["F", "N", "T"], "category") == ["F", "N", "T"]
