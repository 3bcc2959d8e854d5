from tests.cli.running import tabletop_process


def test_the_doctor_says_what_is_there_and_what_to_do_about_the_rest(tmp_path):
    (tmp_path / "file").touch()

    ran = tabletop_process("doctor", TABLETOP_HOME=str(tmp_path / "file" / "home"))

    lines = {line[2:20].strip(): (line[0], line[21:]) for line in ran.out.splitlines() if line}
    assert ran.status == 1
    assert lines["Python"][0] == " "
    assert lines["Window"][0] == "!"
    assert "There is no display" in lines["Window"][1]
    assert "OpenGL" in lines["Exports"][1]
    assert "Set TABLETOP_HOME" in lines["Records"][1]
    assert lines["Sound device"][1]
