name: corner-shop
