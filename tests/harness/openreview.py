"""OpenReview on the loopback archive. It refuses anonymous requests, and its login sees private notes too."""

import json

from tests.harness.archive import Reply
from tests.harness.pdfs import pdf_of

V2, V1 = "api2.openreview.net", "api.openreview.net"
LOGIN = {"openreview_username": "ada", "openreview_password": "baa"}
CHALLENGE = Reply({"name": "ChallengeRequiredError"}, 403)


class OpenReview:
    def __init__(self, archive):
        self.token, self._notes, self._pdfs = "first-token", {}, {}
        archive.routes["/openreview.net/pdf"] = Reply(status=302, headers={"Location": "/challenge"})
        archive.routes["/openreview.net/challenge"] = "<html><title>Verifying your browser</title></html>"
        archive.routes[f"/{V2}/login"] = self._log_in
        for host in (V2, V1):
            archive.routes[f"/{host}/notes"] = self._for_members(host, self._notes)
            archive.routes[f"/{host}/pdf"] = self._for_members(host, self._pdfs)

    def submit(self, paper, host=V2, readers=("everyone",), **more):
        """Returns the note, which can still be changed."""
        forum = f"forum{len(self._notes):04}"
        content = {
            "title": paper.title,
            "authors": paper.authors,
            "abstract": paper.abstract,
            "pdf": "/a.pdf",
        }
        note = {"id": forum, "forum": forum, "readers": readers}
        if host == V2:
            note["invitations"] = ["ICLR.cc/2026/Conference/-/Submission"]
            note["content"] = {name: {"value": value} for name, value in (content | more).items()}
        else:
            note["invitation"] = "ICLR.cc/2021/Conference/-/Blind_Submission"
            note["content"] = content | more
        self._notes[host, forum], self._pdfs[host, forum] = {"notes": [note]}, pdf_of(paper)
        return note

    def _log_in(self, request):
        if request.command != "POST" or json.loads(request.body) != {"id": "ada", "password": "baa"}:
            return Reply(status=400)
        return Reply({"token": self.token}, headers={"Set-Cookie": f"accessToken={self.token}; Path=/"})

    def _for_members(self, host, items):
        def answer(request):
            if "Authorization" not in request.headers:
                return CHALLENGE
            if request.headers["Authorization"] != f"Bearer {self.token}":
                return Reply({"name": "TokenExpiredError"}, 401)
            return items.get((host, request.query["id"]), Reply({"name": "NotFoundError"}, 404))

        return answer
