def test_a_job_keeps_its_whole_summary_and_names_no_flags(api, http, user):
    def upload(content, **options):
        return api.wait_for_job(http.post("/admin/imports", params=options, content=content).json()["id"])

    first = upload("url,tags,time,private\na,x,,no\nb,x,,\nc,x,soon,\n", user=user)["result"]
    assert (first["posts_public"], first["posts_private"], first["owners"]) == (1, 1, [user])
    assert [rejection["line"] for rejection in first["files"][0]["rejections"]] == [4]
    assert "`private=false`" in first["files"][0]["notes"][0]
    assert upload("url,tags\nd,x\n", user=user, replace=True)["result"]["posts_removed"] == 2
    error = upload("url,tags\nd,x\n")["error"]
    assert "`user=ID`" in error and "--" not in error
