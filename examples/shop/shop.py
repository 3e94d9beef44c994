#!/usr/bin/python3
"""A small shop, with bugs that can be switched on. docs/your-api.md and docs/your-rules.md test it.

Each user has products, customers and orders of their own, in memory. No handler awaits anything,
so each runs to its end before the next begins.
"""
import argparse
import hashlib
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Optional, TypeVar

import uvicorn
from fastapi import Depends, FastAPI, Header, HTTPException, Query, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

BUGS = {
    "ships-cancelled": "a cancelled order can be shipped",
    "oversells": "an order is placed without a look at the stock",
    "keeps-charge": "cancelling an order does not take it off the customer's balance",
    "filter-drops-equal": "min_total leaves out an order of exactly that total",
    "shows-any-order": "any user can read an order by its id",
    "ignores-if-match": "a product is updated although its If-Match is stale",
}
bugs: set[str] = set()


class NewProduct(BaseModel):
    name: str = Field(max_length=60)
    price: int = Field(ge=1, le=100)
    stock: int = Field(3, ge=0, le=5)


class ProductChange(BaseModel):
    name: Optional[str] = Field(None, max_length=60)
    price: Optional[int] = Field(None, ge=1, le=100)


class Product(BaseModel):
    id: int
    name: str
    price: int
    stock: int


class NewCustomer(BaseModel):
    name: str = Field(max_length=60)


class Customer(NewCustomer):
    id: int
    balance: int = Field(description="The sum of the orders that are placed or shipped.")


class NewOrder(BaseModel):
    title: str = Field(max_length=60)
    customer_id: int
    product_id: int
    quantity: int = Field(ge=1, le=5)


class Order(NewOrder):
    id: int
    status: Literal["draft", "placed", "shipped", "cancelled"]
    total: int


@dataclass
class Shop:
    products: dict[int, Product] = field(default_factory=dict)
    customers: dict[int, Customer] = field(default_factory=dict)
    orders: dict[int, Order] = field(default_factory=dict)


Row = TypeVar("Row")
shops = {"alice-token": Shop(), "bob-token": Shop()}
ids = itertools.count(1)
app = FastAPI(title="Shop")


async def own_shop(bearer: HTTPAuthorizationCredentials = Depends(HTTPBearer())) -> Shop:
    if bearer.credentials not in shops:
        raise HTTPException(401, "Unknown token.")
    return shops[bearer.credentials]


OWN = Depends(own_shop)


def find(rows: Mapping[int, Row], key: int) -> Row:
    if key not in rows:
        raise HTTPException(404, "Not found.")
    return rows[key]


def refuse_unless(condition: bool, reason: str) -> None:
    if not condition:
        raise HTTPException(409, reason)


def etag_of(product: Product) -> str:
    return f'"{hashlib.sha256(product.json().encode()).hexdigest()[:16]}"'


@app.post("/products", status_code=201)
async def create_product(new: NewProduct, shop: Shop = OWN) -> Product:
    product = Product(id=next(ids), **new.dict())
    shop.products[product.id] = product
    return product


@app.get("/products")
async def list_products(shop: Shop = OWN) -> list[Product]:
    return list(shop.products.values())


@app.get("/products/{product_id}")
async def read_product(product_id: int, response: Response, shop: Shop = OWN) -> Product:
    product = find(shop.products, product_id)
    response.headers["ETag"] = etag_of(product)
    return product


@app.patch("/products/{product_id}", responses={412: {"description": "If-Match is stale."}})
async def update_product(product_id: int, change: ProductChange, response: Response,
                         if_match: Optional[str] = Header(None), shop: Shop = OWN) -> Product:
    product = find(shop.products, product_id)
    if if_match not in (None, "*", etag_of(product)) and "ignores-if-match" not in bugs:
        raise HTTPException(412, "The product has changed.")
    product = shop.products[product_id] = product.copy(update=change.dict(exclude_none=True))
    response.headers["ETag"] = etag_of(product)
    return product


@app.delete("/products/{product_id}", status_code=204)
async def delete_product(product_id: int, shop: Shop = OWN) -> None:
    find(shop.products, product_id)
    refuse_unless(all(order.product_id != product_id for order in shop.orders.values()),
                  "The product has orders.")
    del shop.products[product_id]


@app.post("/customers", status_code=201)
async def create_customer(new: NewCustomer, shop: Shop = OWN) -> Customer:
    customer = Customer(id=next(ids), balance=0, **new.dict())
    shop.customers[customer.id] = customer
    return customer


@app.get("/customers")
async def list_customers(shop: Shop = OWN) -> list[Customer]:
    return list(shop.customers.values())


@app.get("/customers/{customer_id}")
async def read_customer(customer_id: int, shop: Shop = OWN) -> Customer:
    return find(shop.customers, customer_id)


@app.delete("/customers/{customer_id}", status_code=204)
async def delete_customer(customer_id: int, shop: Shop = OWN) -> None:
    find(shop.customers, customer_id)
    refuse_unless(all(order.customer_id != customer_id for order in shop.orders.values()),
                  "The customer has orders.")
    del shop.customers[customer_id]


@app.post("/orders", status_code=201)
async def create_order(new: NewOrder, shop: Shop = OWN) -> Order:
    if new.customer_id not in shop.customers or new.product_id not in shop.products:
        raise HTTPException(400, "There is no such customer or product.")
    total = shop.products[new.product_id].price * new.quantity
    order = Order(id=next(ids), status="draft", total=total, **new.dict())
    shop.orders[order.id] = order
    return order


@app.get("/orders")
async def list_orders(min_total: int = Query(0, ge=0), shop: Shop = OWN) -> list[Order]:
    least = min_total + 1 if "filter-drops-equal" in bugs else min_total
    return [order for order in shop.orders.values() if order.total >= least]


@app.get("/orders/{order_id}")
async def read_order(order_id: int, shop: Shop = OWN) -> Order:
    visible = shops.values() if "shows-any-order" in bugs else [shop]
    return find({key: order for each in visible for key, order in each.orders.items()}, order_id)


@app.delete("/orders/{order_id}", status_code=204)
async def delete_order(order_id: int, shop: Shop = OWN) -> None:
    order = find(shop.orders, order_id)
    if order.status in ("placed", "shipped"):
        shop.customers[order.customer_id].balance -= order.total
    del shop.orders[order_id]


@app.post("/orders/{order_id}/place")
async def place_order(order_id: int, shop: Shop = OWN) -> Order:
    order = find(shop.orders, order_id)
    product = shop.products[order.product_id]
    refuse_unless(order.status == "draft", f"The order is {order.status}.")
    refuse_unless(product.stock >= order.quantity or "oversells" in bugs, "Out of stock.")
    product.stock -= order.quantity
    shop.customers[order.customer_id].balance += order.total
    order.status = "placed"
    return order


@app.post("/orders/{order_id}/ship")
async def ship_order(order_id: int, shop: Shop = OWN) -> Order:
    order = find(shop.orders, order_id)
    allowed = ("placed", "cancelled") if "ships-cancelled" in bugs else ("placed",)
    refuse_unless(order.status in allowed, f"The order is {order.status}.")
    order.status = "shipped"
    return order


@app.post("/orders/{order_id}/cancel")
async def cancel_order(order_id: int, shop: Shop = OWN) -> Order:
    order = find(shop.orders, order_id)
    refuse_unless(order.status in ("draft", "placed"), f"The order is {order.status}.")
    if order.status == "placed":
        shop.products[order.product_id].stock += order.quantity
        if "keeps-charge" not in bugs:
            shop.customers[order.customer_id].balance -= order.total
    order.status = "cancelled"
    return order


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--bug", action="append", default=[], choices=BUGS,
                        help="; ".join(f"{name}: {text}" for name, text in BUGS.items()))
    options = parser.parse_args()
    bugs.update(options.bug)
    uvicorn.run(app, host="127.0.0.1", port=options.port, log_level="warning")
