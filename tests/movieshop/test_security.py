def test_the_admin_works_under_the_content_security_policy(live_server, page, staff):
    response = page.goto(f"{live_server.url}/admin/auth/user/{staff.pk}/change/")
    policy = response.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    page.fill("[name=username]", staff.username)
    page.fill("[name=password]", "password")
    page.click("[type=submit]")
    page.fill("[name=first_name]", "Changed")
    page.click("[name=_save]")
    page.wait_for_url("**/admin/auth/user/")
    staff.refresh_from_db()
    assert staff.first_name == "Changed"
