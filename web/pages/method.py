"""The rules of the comparison."""

from flask import Blueprint, render_template

routes = Blueprint("method", __name__)


@routes.get("/method")
def page() -> str:
    return render_template("method.html")
