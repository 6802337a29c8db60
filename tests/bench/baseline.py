"""The bare view that the timings are divided by. It passes through none of the middleware."""

from django.db import models
from django.http import HttpResponse
from django.template import Context, Engine

from .client import BASELINE

PAGE = Engine().from_string("<h1>Row {{ row.pk }}</h1><p>{{ row.text }}</p>" + "<p>bare</p>" * 183)


class Row(models.Model):
    text = models.CharField(max_length=20)

    class Meta:
        app_label = "bench"

    def __str__(self):
        return self.text


def view(request):
    page = PAGE.render(Context({"row": Row.objects.create(text=request.POST["text"])})).encode()
    # Without a length, waitress would close the connection, and the baseline would look slower.
    return HttpResponse(page, headers={"Content-Length": len(page)})


def answer_first(get_response):
    return lambda request: view(request) if request.path == BASELINE else get_response(request)
